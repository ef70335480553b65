#!/bin/sh
# Prints the viewer as C: its style sheet, and its modules joined into one script.
#
# usage: embed.sh VIEWER_FOLDER
#
# Joining takes no tool but sed, at a price: the modules share one scope, so their top-level names
# must differ; and only main.js, which goes last, may run on loading. No string may span lines.
set -eu
export LC_ALL=C

# Drops comments that have their lines to themselves, types within a line, indentation and blank lines.
shrink() {
    sed -e 's/^ *//' -e '/^\/\*.*\*\/$/d' -e '/^\/\*[^/]*$/,/\*\/$/d' -e '/^\/\//d' \
        -e 's|/\*\* @type [^*]*\*/ *||g' -e '/^$/d' "$@"
}

# Drops the spaces around some punctuation, on lines that can have no string or regular expression.
tighten() {
    sed -e '/["'\''`/]/!s/ *\([,={}]\) */\1/g'
}

as_array() {
    echo "const unsigned char $1[] = {"
    od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
}

{
    echo '(() => { "use strict";'
    for module in "$1"/*.js; do
        [ "$module" = "$1/main.js" ] || cat "$module"
    done | cat - "$1/main.js" | shrink | sed -e '/^import .*;$/d' -e '/^import /,/;$/d' -e 's/^export //' |
        tighten
    echo '})();'
} | as_array viewer_script
shrink "$1/viewer.css" | as_array viewer_style
