"""Prints the types of a JSON export, two lines each, for FileCheck."""

import json
import sys

for entry in json.load(sys.stdin)["types"]:
    fields = " ".join(
        f"{field['type']}{':' if field['name'] else ''}{field['name']}"
        f"@{field['offset_bits']}+{field['size_bits']}"
        for field in entry["fields"]
    )
    print(f"{entry['type']} size={entry['type_size']} align={entry['alignment']}: {fields}")
    print(f"{entry['readable_name']} holds {entry['holds']}")
