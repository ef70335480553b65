#include "cli/dispatch.h"

int main(int argc, char **argv)
{
    return dispatch_main(argv + (argc > 0));
}
