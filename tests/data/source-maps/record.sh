#!/bin/sh
# Builds the program in /opt/demo/shop, and brings back its maps and profiles.
set -e
here=$(pwd)
mkdir -p /opt/demo/shop
cp -r src /opt/demo/shop
cd /opt/demo/shop
echo '{"type":"module"}' >package.json
tsc --target es2022 --module es2022 --outDir tsc --sourceMap src/main.ts
esbuild src/main.ts --bundle --minify --sourcemap --outfile=esbuild/app.js
esbuild src/main.ts --bundle --format=esm --sourcemap=inline --outfile=inline/app.js
mkdir -p terser
terser inline/app.js --module --compress --mangle -o terser/app.js \
    --source-map content=inline,includeSources,url=app.js.map
for script in tsc/main esbuild/app inline/app terser/app; do
    node --no-opt --cpu-prof --cpu-prof-interval 2000 --cpu-prof-name "${script%/*}.cpuprofile" \
        "$script.js"
done
cp --parents ./*.cpuprofile ./*/*.map inline/app.js "$here"
