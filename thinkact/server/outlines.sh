#!/bin/sh
# Rebuilds page/states.json from us-atlas, whose outlines are already projected to 975 × 610. Needs Node.
set -eu
target="$(cd "$(dirname "$0")" && pwd)/page/states.json"
scratch="$(mktemp -d)"
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
npm install --silent --prefix . us-atlas@3.0.1 topojson-client@3 topojson-simplify@3 d3-geo@3
node --input-type=module >"$target" <<'JS'
import { readFileSync } from "node:fs";
import { geoPath } from "d3-geo";
import { feature } from "topojson-client";
import { presimplify, simplify } from "topojson-simplify";

const atlas = simplify(presimplify(JSON.parse(readFileSync("node_modules/us-atlas/states-albers-10m.json"))), 0.4);
const path = geoPath().digits(1);
const states = feature(atlas, atlas.objects.states).features.map((state) =>
  JSON.stringify({ id: state.id, name: state.properties.name, at: path.centroid(state).map(Math.round), d: path(state) }),
);
console.log(`[\n${states.join(",\n")}\n]`);
JS
