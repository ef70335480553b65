# shellcheck shell=bash

test_ncdu_keeps_times_owners_and_modes() {
    TZ=Asia/Tokyo prof collapse --meta --metric entries "$DATA/ncdu/extended.json" >out
    has "$(cat out)" 'plum.jam 1 \{"modified":"2025-01-02 03:04:05 UTC","mode":"-rw-r--r--","uid":0,"gid":0'
    has "$(cat out)" 'sparse 1 .*"mode":"-rwsr-x---"'
    has "$(cat out)" 'empty shelf 1 .*"mode":"drwxrwxrwt"'
    has "$(cat out)" 'twin.again 1 .*"nlink":2,"hard link":"counted under another name"'
    has "$(cat out)" '"path":"/opt/demo/larder/pantry"'
    has "$(prof collapse --meta --metric entries "$DATA/ncdu/excluding.json")" 'old 1 \{"excluded":"pattern"'
}

test_ncdu_inodes_belong_to_their_device() {
    cat >in.json <<EOF
[1,0,{},[{"name":"/","dev":1},{"name":"a","asize":5,"ino":7,"hlnkc":true},
  [{"name":"mnt","dev":2},{"name":"b","asize":6,"ino":7,"hlnkc":true}],
  [{"name":"same"},{"name":"c","asize":5,"ino":7.0,"nlink":2}]]]
EOF
    prints collapse in.json <<<$'/;a 5\n/;mnt;b 6'
}

test_ncdu_tells_what_it_loses() {
    echo '[1,2,{},[{"name":"/srv/","dsize":1,"read_error":true},7]]' >in.json
    warns "could not read all of 'srv'" collapse in.json
    has "$(cat actual.err)" 'neither a file nor a folder'
    head -n 3 "$DATA/ncdu/excluding.json" >in.json
    warns 'cut short' collapse --metric size in.json
    equal "$(cat actual.out)" $'pantry 4096\npantry;sparse 1000000'
}

test_ncdu_refusals() {
    refuses "has version '2'" collapse <<<'[2,0,{"progname":"ncdu"},[{"name":"a"}]]'
    refuses 'has no name' collapse <<<'[1,0,{"progname":"ncdu"},[{"asize":1}]]'
    refuses 'does not start with its own entry' collapse <<<'[1,0,{"progname":"ncdu"},[[{"name":"a"}]]]'
    refuses 'cut short before its first entry' collapse <<<'[1,0,{"progname":"ncdu"},[{'
    printf '\xbfncduEX1\0\0\0\0' >in.ncdu
    refuses 'binary export.*ncdu -f' collapse in.ncdu
}

test_a_newer_minor_version_is_told() {
    echo '[1, 3, {"progname": "ncdu"}, [{"name": "/srv", "dsize": 4096}]]' >new.json
    warns "version 3 of ncdu's format 1" collapse new.json
}
