"""Huang and Sagae's parser as their paper has it, in plain Python, with inside scores.

It shares with the engine only what is a convention: the hashes of features, of noise and of ties.
"""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from tremula.lists.noise import normals
from tremula.parsers.shift_reduce.transitions import view_key
from tremula.parsers.shift_reduce.weights import MAX_WEIGHT, UNIT
from tremula.text.attributes import attributes

SHIFT, LEFT, RIGHT = range(3)


class Tree(NamedTuple):
    head: int = 0
    lc: int = 0
    rc: int = 0
    vl: int = 0
    vr: int = 0


def signed(value, bits):
    return (int(value) + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


@cache
def constant(template, atom):
    return (int.from_bytes(hashlib.sha256(f"{template}/{atom}".encode()).digest()[:4]) | 1) * 128


def noisy_weights(parser, noise=None, k=0):
    """One sample's whole table of weights."""
    weights = parser.weights.astype(np.int64)
    if noise:
        z = normals(3 * parser.keys.astype(np.int64)[:, None] + np.arange(3), noise.seed, k)
        scale = weights if noise.kind == "multiplicative" else UNIT * (weights != 0)
        sigmas = noise.sigmas(len(parser.templates))[parser.keys % 128 - 1, None]
        weights += np.rint(sigmas * scale.astype(np.float32) * z).astype(np.int64)
    return dict(zip(parser.keys.tolist(), weights.clip(-MAX_WEIGHT, MAX_WEIGHT), strict=True))


@dataclass(eq=False)
class State:
    view: tuple
    start: int
    prefix: int
    inside: int
    arcs: tuple
    tie: int = 0
    below: list = field(default_factory=list)

    @property
    def key(self):
        q0, s0, s1, s2 = self.view
        packed = [sum(part << 10 * i for i, part in enumerate(tree)) for tree in (s0, s1)]
        return signed(view_key(q0, *packed, s2) + self.start, 64)


class Naive:
    def __init__(self, templates, sentence):
        self.templates, self.n = templates, len(sentence)
        self.values = {a: attributes(sentence, a)[:, 0].tolist() for a in "twxypm"}
        read = sorted(set(re.findall(r"(?:[lr]c|s2)([twxypm])", " ".join(templates))))
        looks = [[self.values[a][i] for a in read] for i in range(self.n)]
        self.stand_in = [0, *(looks.index(look) + 1 for look in looks)]
        self.most = 3 if "d" in templates else 0
        self.keys = cache(self.keys)

    def atom(self, name, q0, s0, s1, s2):
        def bucket(distance):
            return min(distance, 5) + (distance > 7) + (distance > 12)

        numbers = {"": 1, "d": bucket(s0.head - s1.head) * bool(s1.head)}
        numbers |= {"dq": bucket(q0 - s0.head), "s0vl": s0.vl, "s0vr": s0.vr}
        numbers |= {"s1vl": s1.vl, "s1vr": s1.vr}
        if name in numbers:
            return numbers[name]
        place, letter, offset = re.fullmatch(r"(.*)([a-z])([+-]\d)?", name).groups("0")
        word = {"s0": s0.head, "s1": s1.head, "s2": s2, "q0": q0, "q1": q0 + 1, "q2": q0 + 2}
        word |= {"s0lc": s0.lc, "s0rc": s0.rc, "s1lc": s1.lc, "s1rc": s1.rc}
        at = word[place] + int(offset)
        return self.values[letter][at - 1] if word[place] and 1 <= at <= self.n else 0

    def keys(self, view):
        return [
            signed(i + sum(constant(t, a) * self.atom(a, *view) for a in ["", *t.split()]), 32)
            for i, t in enumerate(self.templates, 1)
        ]

    def scores(self, weights, view):
        return sum((weights.get(key, 0) for key in self.keys(view)), np.zeros(3, int)).tolist()

    def join(self, s1, s0, action):
        if action == LEFT:
            return s0._replace(lc=self.stand_in[s1.head], vl=min(s0.vl + 1, self.most))
        return s1._replace(rc=self.stand_in[s0.head], vr=min(s1.vr + 1, self.most))

    def derivation(self, heads):
        """The view and the action at each step of building a projective tree."""
        stack, q0 = [Tree(), Tree(), Tree(1)], 2
        for _ in range(2 * self.n - 2):
            s2, s1, s0 = stack[-3:]
            action = SHIFT
            if s1.head and heads[s1.head - 1] == s0.head:
                action = LEFT
            elif s1.head and heads[s0.head - 1] == s1.head and s0.head not in heads[q0 - 1 :]:
                action = RIGHT
            yield (q0, s0, s1, self.stand_in[s2.head]), action
            if action == SHIFT:
                stack.append(Tree(q0))
                q0 += 1
            else:
                stack[-2:] = [self.join(s1, s0, action)]

    def tree_score(self, weights, heads):
        return sum(self.scores(weights, view)[a] for view, a in self.derivation(list(heads)))

    def parse(self, weights, width=8):
        beam = [State((2, Tree(1), Tree(), 0), 1, 0, 0, ())]
        first, shift_cost = beam[0], {}

        def key(state):
            return 0 if state is first else state.key

        for step in range(2 * self.n - 2):
            merged = {}
            for state in beam:
                (q0, s0, s1, _), costs = state.view, self.scores(weights, state.view)
                shift_cost[state], new = costs[SHIFT], []
                if q0 <= self.n:
                    view = (q0 + 1, Tree(q0), s0, self.stand_in[s1.head])
                    new.append(State(view, q0, state.prefix + costs[SHIFT], 0, (), 0, [state]))
                for below in state.below:
                    for action in (RIGHT,) if s0.rc else (LEFT, RIGHT):
                        gain = shift_cost[below] + state.inside + costs[action]
                        top = self.join(s1, s0, action) if step < 2 * self.n - 3 else Tree()
                        arc = (s1.head, s0.head) if action == LEFT else (s0.head, s1.head)
                        scores = (below.prefix + gain, below.inside + gain)
                        arcs = (*below.arcs, *state.arcs, arc)
                        tie = signed(key(state) + 3 * key(below) + action, 64)
                        view = (q0, top, *below.view[2:])
                        new.append(State(view, below.start, *scores, arcs, tie, below.below))
                for one in new:
                    old = merged.setdefault((one.view, one.start), one)
                    if old is not one and not one.arcs:
                        old.below += one.below
                        old.prefix = max(old.prefix, one.prefix)
                    elif (-one.prefix, one.tie) < (-old.prefix, old.tie):
                        merged[one.view, one.start] = one
            beam = sorted(merged.values(), key=lambda s: (-s.prefix, s.key))[:width]
        heads = dict(beam[0].arcs)
        return [heads.get(word, 0) for word in range(1, self.n + 1)]
