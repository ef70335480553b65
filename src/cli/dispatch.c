#include "cli/dispatch.h"

#include "cli/help.h"

#include <unistd.h>

static const struct command *command_named(const char *name)
{
    const struct command *const *command = commands;
    while (*command && strcmp((*command)->name, name) != 0 &&
           !((*command)->alias && strcmp((*command)->alias, name) == 0))
        command++;
    return *command;
}

static bool would_wait_on_keyboard(const struct command *command, const struct options *options)
{
    return (command->groups & GROUP_READING) &&
           options->files.list.count <= command->takes_pattern && !options->files_from.list.count &&
           isatty(STDIN_FILENO);
}

static int run_command(struct run *run, const struct command *command, char **arguments)
{
    struct error usage = {0};
    if (options_parse(&run->options, command->groups, arguments, &usage) != 0)
        return error_set(&run->error, "%s; see `prof %s --help`", usage.message, command->name);
    if (run->options.help) {
        help_command(&run->output.pending, command);
        return EXIT_DONE;
    }
    if (would_wait_on_keyboard(command, &run->options)) {
        run->output.descriptor = STDERR_FILENO;
        help_synopsis(&run->output.pending, command);
        return EXIT_TROUBLE;
    }
    run->outputs = command->outputs;
    return command->run(run);
}

static int dispatch(struct run *run, char **arguments)
{
    static const char *const help_words[] = {"--help", "-h", "help", NULL};
    static const char *const version_words[] = {"--version", "-V", "version", NULL};
    struct buffer *out = &run->output.pending;
    if (!arguments[0]) {
        run->output.descriptor = STDERR_FILENO;
        help_overview(out);
        return EXIT_TROUBLE;
    }
    if (text_is_any(text_of(arguments[0]), version_words)) {
        buffer_add_string(out, "prof " PACKAGE_VERSION "\n");
        return EXIT_DONE;
    }
    bool wants_help = text_is_any(text_of(arguments[0]), help_words);
    const char *name = arguments[wants_help];
    const struct command *command = name ? command_named(name) : NULL;
    if (name && !command && access(name, F_OK) == 0)
        return error_set(&run->error,
                         "a command comes before the file: try `prof svg %s -o out.svg`", name);
    if (name && !command)
        return error_set(&run->error, "unknown command '%s'; see `prof --help`", name);
    if (!wants_help)
        return run_command(run, command, arguments + 1);
    if (command)
        help_command(out, command);
    else
        help_overview(out);
    return EXIT_DONE;
}

int dispatch_main(char **arguments)
{
    struct run run;
    run_init(&run);
    int status = dispatch(&run, arguments);
    return run_finish(&run) == 0 && status >= 0 ? status : EXIT_TROUBLE;
}
