#include "cli/help.h"

#define HELP_COLUMN 28
#define LINE_WIDTH 79

void help_overview(struct buffer *out)
{
    buffer_add_string(out, "Usage: prof COMMAND [OPTION...] [FILE...]\n\n"
                           "Collapse, convert, merge, diff and draw any profiler's output.\n\n"
                           "Commands:\n");
    for (const struct command *const *command = commands; *command; command++) {
        struct text lines = text_of((*command)->summary);
        struct text summary = text_take_line(&lines);
        buffer_printf(out, "  %-12s %.*s\n", (*command)->name, TEXT_ARGS(summary));
    }
    buffer_add_string(
        out, "\nExamples:\n"
             "  perf script | prof svg > out.svg\n"
             "  prof source parse_header perf.data\n"
             "  prof convert cpu.pprof -o cpu.json\n"
             "  prof diff --to table before.folded after.folded\n\n"
             "The format is found from the content. No FILE, or -, is standard input.\n"
             "See `prof COMMAND --help` or `man prof`; `prof --version` gives the version.\n");
}

static void add_usage(struct buffer *out, const struct command *command)
{
    buffer_printf(out, "Usage: prof %s [OPTION...]%s%s\n\n%s\n\nExamples:\n", command->name,
                  *command->operands ? " " : "", command->operands, command->summary);
    for (struct text rest = text_of(command->examples); rest.size;) {
        buffer_add_string(out, "  ");
        buffer_add(out, text_take_line(&rest));
        buffer_add_byte(out, '\n');
    }
}

void help_synopsis(struct buffer *out, const struct command *command)
{
    add_usage(out, command);
    buffer_printf(out, "\nName a file, or pipe one in. `prof %s --help` lists the options.\n",
                  command->name);
}

static void add_choices(struct buffer *out, const char *choices)
{
    size_t column = LINE_WIDTH;
    for (struct text rest = text_of(choices); rest.size;) {
        struct text choice = text_take_until(&rest, '|');
        if (column + choice.size + 2 > LINE_WIDTH) {
            column = HELP_COLUMN + 1;
            buffer_add_byte(out, '\n');
            buffer_repeat(out, ' ', column);
        }
        buffer_printf(out, " %.*s%s", TEXT_ARGS(choice), rest.size ? "," : "");
        column += choice.size + 2;
    }
}

static void add_option(struct buffer *out, const struct command *command,
                       const struct option_row *row)
{
    bool has_choices = row->argument && strchr(row->argument, '|');
    size_t start = out->size;
    if (row->letter)
        buffer_printf(out, "  -%c, --%s", row->letter, row->name);
    else
        buffer_printf(out, "      --%s", row->name);
    if (row->argument)
        buffer_printf(out, " %s", has_choices ? "NAME" : row->argument);
    buffer_repeat(out, ' ', HELP_COLUMN - MIN(out->size - start, HELP_COLUMN - 1));
    buffer_add_string(out, row->help);
    if (has_choices || row->group == GROUP_FORMAT) {
        buffer_add_byte(out, ':');
        add_choices(out, has_choices ? row->argument : command->outputs);
    }
    buffer_add_byte(out, '\n');
}

void help_command(struct buffer *out, const struct command *command)
{
    add_usage(out, command);
    const char *title = "";
    for (const struct option_row *row = option_rows; row->name; row++) {
        if (!(row->group & command->groups) || !row->help)
            continue;
        if (strcmp(title, option_group_title(row->group)) != 0) {
            title = option_group_title(row->group);
            buffer_printf(out, "\n%s:\n", title);
        }
        add_option(out, command, row);
    }
    buffer_printf(out, "\nSee also `man prof-%s`.\n", command->name);
}
