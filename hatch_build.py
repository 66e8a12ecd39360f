"""Makes editable installs work.

They cannot rename `tasks/` to `tacit/tasks/`, so the folders are linked into `build/editable`.
"""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LinkFolders(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            return
        package = Path(self.root, "build", "editable", "tacit")
        package.mkdir(parents=True, exist_ok=True)
        for folder in self.build_config.only_include.values():
            link = package / folder
            link.unlink(missing_ok=True)
            link.symlink_to(Path("..", "..", "..", folder), target_is_directory=True)
