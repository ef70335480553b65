# shellcheck shell=bash
# Holds the man pages and the completions to the option tables, as --help shows them.
MAN=$TESTS/../man
BUILT=${PROF%/*}

commands() {
    prof --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

options_in_help() {
    prof "$1" --help | sed -En 's/^  (-.,|   ) (--[a-z-]+).*/\2/p' | sort -u
}

options_in_pages() {
    awk 'tagged { print } { tagged = /^\.TP/ }' "$@" | sed 's/\\-/-/g' | grep -oE -- '--[a-z-]+' | sort -u
}

test_every_option_is_in_the_manual_and_no_other() {
    local command
    for command in $(commands); do
        options_in_pages "$MAN/prof.1" "$MAN/prof-render.1" "$MAN/prof-$command.1" >documented
        equal "$command: $(options_in_help "$command" | comm -23 - documented)" "$command: "
        options_in_help "$command" >>offered
    done
    equal "$(options_in_pages "$MAN"/*.1 | comm -23 - <(sort -u offered))" '--version'
}

test_the_pages_are_well_formed() {
    need groff
    equal "$(for page in "$MAN"/*.[15] "$BUILT/prof-formats.7"; do groff -k -t -man -Tutf8 -ww -z "$page" 2>&1; done)" ''
}

# usage: complete_in_bash WORD...
complete_in_bash() {
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _prof
    echo "${COMPREPLY[*]}"
}

test_bash_completes_commands_options_and_values() {
    # shellcheck disable=SC1091
    source "$BUILT/prof.bash"
    equal "$(complete_in_bash prof co)" 'collapse convert'
    equal "$(complete_in_bash prof diff --to m)" 'markdown'
    equal "$(complete_in_bash prof svg -- | tr ' ' '\n' | sort)" "$(options_in_help svg)"
}

test_fish_completes_options_and_values() {
    need fish
    equal "$(fish --no-config -c "source $BUILT/prof.fish; complete -C 'prof top --sort t'" | cut -f 1)" total
}

test_zsh_is_given_every_option() {
    need zsh
    # shellcheck disable=SC2016
    zsh -f -c '_arguments() { print -l -- "$@" }; words=(prof diff -); CURRENT=3; source "$1"' zsh "$BUILT/_prof" >specs
    equal "$(grep -oE '^\*?--[a-z-]+' specs | tr -d '*' | sort)" "$(options_in_help diff)"
}
