"""Choose the statements that a definition needs."""

import ast
from collections import defaultdict
from collections.abc import Sequence

from .names import names_in


class Dependencies:
    """Who binds and who changes each name, in a list of statements. Statements go by their index."""

    def __init__(self, nodes: Sequence[ast.stmt]) -> None:
        self.nodes = nodes
        self.names = [names_in(node) for node in nodes]
        self.binders: dict[str, list[int]] = defaultdict(list)
        self.changers: dict[str, list[int]] = defaultdict(list)
        for index, names in enumerate(self.names):
            for name in names.binds:
                self.binders[name].append(index)
        for index in range(len(nodes)):
            for name in self._changed_by(index):
                self.changers[name].append(index)

    def needed_by(self, name: str, definition: int, called_at: int) -> list[int]:
        """The statements that give `name` the value that it has when it is called at this index."""
        later_binders = [index for index in self.binders[name] if index > definition]
        last = min([called_at, *later_binders])
        pending = [(definition, called_at)]
        pending += [(index, called_at) for index in self.changers[name] if definition < index < last]
        seen: set[tuple[int, int]] = set()
        while pending:
            index, now = item = pending.pop()
            if item in seen:
                continue
            seen.add(item)
            names = self.names[index]
            for read in names.reads_now:
                # What is read now may be a function that is called now, or kept and called later.
                pending += [(giver, when) for giver in self._givers(read, index) for when in (index, now)]
            for read in names.reads_later - {name}:
                pending += [(giver, now) for giver in self._givers(read, now)]
        return sorted({index for index, _ in seen})

    def _givers(self, name: str, now: int) -> list[int]:
        """The statements that make the value of `name` at this index."""
        binders = self.binders.get(name, [])
        if not binders:
            stars = [i for i, node in enumerate(self.nodes) if _is_star_import(node)]
            return stars + self.changers.get(name, [])
        earlier = [index for index in binders if index < now]
        if not earlier:  # The cells were run out of order.
            later = [index for index in binders if index != now]
            until = later[1] if len(later) > 1 else len(self.nodes)
            return later[:1] + [index for index in self.changers.get(name, []) if now != index < until]
        if isinstance(self.nodes[earlier[-1]], ast.Import | ast.ImportFrom):
            # Each `import a.b` adds to `a`. Calls such as plt.show() are lessons, not changes.
            imports = [index for index in earlier[:-1] if isinstance(self.nodes[index], ast.Import)]
            return [*imports, earlier[-1]]
        start = earlier[-1] if len(binders) > 1 else -1  # With one binding, any change belongs to it.
        return [earlier[-1], *(index for index in self.changers.get(name, []) if start < index < now)]

    def _changed_by(self, index: int) -> set[str]:
        changed = set(self.names[index].changes)
        for function, arguments in self.names[index].calls:
            for definition in self.binders.get(function, []):
                changed |= self.names[definition].changes_when_called
                if self.names[definition].changes_its_arguments:
                    changed |= arguments
        return changed


def _is_star_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
