"""Names the functions of a DHAT file whose blocks lived 50 ms or more."""

import json
import sys

profile = json.load(sys.stdin)
for point in profile["pps"]:
    frames = " ".join(profile["ftbl"][index] for index in point["fs"])
    for name in ("held", "many", "leaked"):
        if f"{name} (" in frames and 50_000 <= point["tl"] / point["tbk"] <= profile["te"] * 1.01:
            print(f"{name}: at least 50 ms each")
