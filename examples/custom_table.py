"""A table and a chart of verification, from a results file: custom_table.py RESULTS CHART.svg"""

import sys

from matplotlib import pyplot

from edbench_reports import frames

timings = frames.timings(sys.argv[1])
verify = timings.query("op == 'verify' and cache == 'warm' and message_bytes == 59 and best == 1")
verify = verify[verify["unit"].str.endswith("cycles")]

costs = verify.pivot_table("median", index="impl", columns=["arch", "unit"]) / 1000
print("Thousands for one verification", costs.round(1).to_string(na_rep="-"), sep="\n")

# Units differ between machines, so the chart has ratios. A figure with a warning has none.
ratios = verify.pivot_table("speedup", index="impl", columns="arch")
ratios.plot.barh(xlabel=f"times as fast as {verify['baseline'].max()}", ylabel="")
pyplot.savefig(sys.argv[2], bbox_inches="tight")
