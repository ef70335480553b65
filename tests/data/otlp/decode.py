"""Decodes OTLP profiles with the official schema, from the package opentelemetry-proto.

usage: decode.py FILE stacks|samples

`stacks` prints the folded stacks of the first sample type. `samples` prints each sample as JSON.
Both fail where the file breaks a rule of the schema's comments.
"""
import collections
import json
import sys

from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.profiles.v1development.profiles_pb2 import ProfilesData

with open(sys.argv[1], "rb") as file:
    data = ProfilesData.FromString(file.read())
size = data.ByteSize()
data.DiscardUnknownFields()
assert data.ByteSize() == size, "there are fields that the schema lacks"

tables = data.dictionary
strings = tables.string_table
assert strings[0] == "" and len(set(strings)) == len(strings)
for name in "mapping", "location", "function", "attribute", "stack":
    entries = [entry.SerializeToString() for entry in getattr(tables, name + "_table")]
    assert entries[0] == b"" and len(set(entries)) == len(entries), name


def names(location):
    mapping = tables.mapping_table[location.mapping_index]
    functions = [tables.function_table[line.function_index] for line in reversed(location.lines)]
    return [strings[function.name_strindex] for function in functions] or [
        f"{strings[mapping.filename_strindex]}@{location.address:x}"
    ]


def describe(resource, profile, sample):
    assert sample.values and len(sample.timestamps_unix_nano) in (0, len(sample.values))
    stack = reversed(tables.stack_table[sample.stack_index].location_indices)
    attributes = [tables.attribute_table[index] for index in sample.attribute_indices]
    return {
        "resource": {pair.key: MessageToDict(pair.value) for pair in resource.attributes},
        "type": f"{strings[profile.sample_type.type_strindex]}/{strings[profile.sample_type.unit_strindex]}",
        "stack": ";".join(name for index in stack for name in names(tables.location_table[index])),
        "values": list(sample.values),
        "times": list(sample.timestamps_unix_nano),
        "attributes": {strings[pair.key_strindex]: MessageToDict(pair.value) for pair in attributes},
        "span": tables.link_table[sample.link_index].span_id.hex(),
    }


samples = [
    describe(group.resource, profile, sample)
    for group in data.resource_profiles
    for scope in group.scope_profiles
    for profile in scope.profiles
    for sample in profile.samples
]
sums = collections.Counter()
for sample in samples:
    if sys.argv[2] == "samples":
        print(json.dumps(sample, separators=(",", ":"), sort_keys=True))
    elif sample["type"] == samples[0]["type"]:
        sums[sample["stack"]] += sum(sample["values"])
for stack, weight in sorted(sums.items()):
    if weight:
        print(stack, weight)
