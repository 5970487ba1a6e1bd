"""The classic against a plain grid-copying search, and against the npm package `klotski`."""

import json
import shutil
import subprocess

from puzzlekit import klotski
from tests.benchmarks.harness import cpu_seconds
from tests.klotski.grid_bfs import pieces_of, shortest

BOARD, GOAL = "HAAI/HAAI/JBBK/JNOK/P..Q", "..../..../..../.AA./.AA."
TIME_THE_PEER = """
const Klotski = require('klotski'), blocks = JSON.parse(process.argv[1]), times = [];
for (let i = 0; i < 7; i++) {
  const began = process.cpuUsage();
  const steps = new Klotski().solve({blocks, boardSize: [5, 4], escapePoint: [3, 1]});
  const spent = process.cpuUsage(began);
  if (!steps.length) throw Error('no solution');
  times.push((spent.user + spent.system) / 1e6);
}
console.log(JSON.stringify(times));
"""


def run(report):
    ours = {}
    for metric in ("step", "line", "piece"):
        board = klotski.classic(metric)
        ours[metric], result = cpu_seconds(lambda board=board: klotski.solve(board), 7)
        plain, length = cpu_seconds(lambda metric=metric: shortest(BOARD, GOAL, metric), 2)
        assert length == len(result.moves)
        report.ratio(f"classic by {metric}, against copying grids", ours[metric], plain, 15)
    if times := peer_times(report):
        report.ratio("slowest metric, against npm klotski", max(ours.values()), min(times), 4)


def peer_times(report):
    node = shutil.which("node")
    probe = node and subprocess.run([node, "-e", "require('klotski')"], capture_output=True)
    if not probe or probe.returncode:
        return report.skip("npm klotski", "not installed (npm install --no-save klotski)")
    blocks = [
        {"shape": [last[0] - first[0] + 1, last[1] - first[1] + 1], "position": first}
        for _, cells in sorted(pieces_of(BOARD.split("/")).items())
        for first, last in [(cells[0], cells[-1])]
    ]
    return json.loads(subprocess.check_output([node, "-e", TIME_THE_PEER, json.dumps(blocks)]))
