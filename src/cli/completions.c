/* A program of the build: prints completions for bash, zsh or fish from the option tables. */
#include "cli/command.h"

#include <stdio.h>

/* The words that an option's value may be, with spaces between them; or NULL. */
static const char *choices_of(const struct command *command, const struct option_row *row)
{
    static struct buffer words;
    words.size = 0;
    if (row->group == GROUP_FORMAT)
        buffer_add_string(&words, command->outputs);
    else if (row->argument && strchr(row->argument, '|'))
        buffer_add_string(&words, row->argument);
    for (const struct format *const *format = formats; *format && strcmp(row->name, "from") == 0;
         format++)
        buffer_printf(&words, "%s%s", words.size ? " " : "", (*format)->name);
    if (text_ends(buffer_text(&words), ":KEY")) /* the user types the key */
        words.size -= strlen("KEY");
    for (size_t i = 0; i < words.size; i++)
        if (words.at[i] == '|')
            words.at[i] = ' ';
    return words.size ? buffer_string(&words) : NULL;
}

static bool takes_path(const struct option_row *row)
{
    static const char *const paths[] = {"FILE", "DIR", "PATH", NULL};
    return text_is_any(text_of(row->argument), paths);
}

/* For inside single quotes: the first line, without what a shell or zsh's _arguments would read. */
static void print_description(const char *text)
{
    for (; *text && *text != '\n'; text++)
        if (*text == '\'')
            fputs("'\\''", stdout);
        else if (!strchr("[]:`", *text))
            putchar(*text);
}

/* The command's next option after `row`, or its first after NULL. NULL at the end. */
static const struct option_row *next_option(const struct command *command,
                                            const struct option_row *row)
{
    for (row = row ? row + 1 : option_rows; row->name; row++)
        if ((row->group & command->groups) && row->help)
            return row;
    return NULL;
}

static void print_case_label(const struct command *command)
{
    printf("    %s%s%s)\n", command->name, command->alias ? " | " : "",
           command->alias ? command->alias : "");
}

static void print_bash(void)
{
    printf("_prof() {\n    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - "
           "1]} words=\n"
           "    if [ \"$COMP_CWORD\" = 1 ]; then\n        words='--help --version");
    for (const struct command *const *command = commands; *command; command++)
        printf(" %s %s", (*command)->name, (*command)->alias ? (*command)->alias : "");
    printf("'\n    else case ${COMP_WORDS[1]} in\n");
    for (const struct command *const *command = commands; *command; command++) {
        print_case_label(*command);
        printf("        [[ $word != -* ]] || words='");
        for (const struct option_row *row = NULL; (row = next_option(*command, row));)
            printf(" --%s", row->name);
        printf("'\n");
        for (const struct option_row *row = NULL; (row = next_option(*command, row));)
            if (choices_of(*command, row))
                printf("        [ \"$before\" != --%s ] || words='%s'\n", row->name,
                       choices_of(*command, row));
        printf("        ;;\n");
    }
    printf("    esac; fi\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
           "complete -o default -F _prof prof\n");
}

/* A bare colon would end the list, and start the description of another argument. */
static void print_zsh_choices(const char *name, const char *choices)
{
    printf("]:%s:(", name);
    for (; *choices; choices++)
        printf("%s%c", *choices == ':' ? "\\" : "", *choices);
    printf(")' \\\n");
}

static void print_zsh(void)
{
    printf("#compdef prof\nif (( CURRENT == 2 )); then\n    local -a names=(\n");
    for (const struct command *const *command = commands; *command; command++) {
        const char *names[] = {(*command)->name, (*command)->alias, NULL};
        for (const char **name = names; *name; name++) {
            printf("        '%s:", *name);
            print_description((*command)->summary);
            printf("'\n");
        }
    }
    printf("    )\n    _describe command names\n    return\nfi\nshift words\n(( CURRENT-- ))\ncase "
           "$words[1] in\n");
    for (const struct command *const *command = commands; *command; command++) {
        print_case_label(*command);
        printf("        _arguments -s \\\n");
        for (const struct option_row *row = NULL; (row = next_option(*command, row));) {
            printf("            '%s--%s%s[", row->type == OPTION_LIST ? "*" : "", row->name,
                   row->argument ? "=" : "");
            print_description(row->help);
            if (choices_of(*command, row))
                print_zsh_choices(row->name, choices_of(*command, row));
            else if (row->argument)
                printf("]:%s:%s' \\\n", row->argument, takes_path(row) ? "_files" : " ");
            else
                printf("]' \\\n");
        }
        printf("            '*:profile:_files'\n        ;;\n");
    }
    printf("esac\n");
}

static void print_fish(void)
{
    for (const struct command *const *each = commands; *each; each++) {
        const struct command *command = *each;
        const char *alias = command->alias ? command->alias : "";
        printf("complete -c prof -f -n __fish_use_subcommand -a '%s %s' -d '", command->name,
               alias);
        print_description(command->summary);
        printf("'\n");
        for (const struct option_row *row = NULL; (row = next_option(command, row));) {
            printf("complete -c prof -n '__fish_seen_subcommand_from %s %s' -l %s", command->name,
                   alias, row->name);
            if (row->letter)
                printf(" -s %c", row->letter);
            if (row->argument)
                printf(takes_path(row) ? " -r" : " -x");
            if (choices_of(command, row))
                printf(" -a '%s'", choices_of(command, row));
            printf(" -d '");
            print_description(row->help);
            printf("'\n");
        }
    }
}

int main(int argc, char **argv)
{
    struct text shell = text_of(argc == 2 ? argv[1] : NULL);
    if (text_is(shell, "bash"))
        print_bash();
    else if (text_is(shell, "zsh"))
        print_zsh();
    else if (text_is(shell, "fish"))
        print_fish();
    else
        return EXIT_TROUBLE;
    return fflush(stdout) == 0 ? EXIT_DONE : EXIT_TROUBLE;
}
