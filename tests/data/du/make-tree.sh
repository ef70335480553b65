#!/bin/sh
# Makes the folder "pantry", which the listings here and in ../ncdu describe.
set -eu
mkdir -p pantry/jars/old 'pantry/empty shelf' pantry/lists
head -c 70001 /dev/zero >pantry/jars/plum.jam
head -c 12345 /dev/zero >'pantry/jars/old/quince;1998'
head -c 501 /dev/zero >'pantry/lists/week 12'
head -c 33 /dev/zero >"pantry/lists/$(printf 'tab\there')"
head -c 7 /dev/zero >"pantry/lists/$(printf 'caf\351')"
head -c 9000 /dev/zero >pantry/lists/twin
ln pantry/lists/twin pantry/lists/twin.again
truncate -s 1000000 pantry/sparse
ln -s jars pantry/shortcut
chmod 4750 pantry/sparse
chmod 1777 'pantry/empty shelf'
find pantry -exec touch -h -d '2024-05-06 07:08:09 UTC' {} +
touch -d '2025-01-02 03:04:05 UTC' pantry/jars/plum.jam
