#include "cli/command.h"

int main(int argc, char **argv)
{
    return command_main(argv + (argc > 0));
}
