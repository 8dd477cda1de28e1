"""The ``viewpoints`` command. Each subcommand parses, calls the public API, and shows."""

import sys
from importlib import import_module
from typing import Any

import click

from viewpoints.cli.options import archive_option
from viewpoints.cli.output import printable
from viewpoints.errors import ViewpointsError
from viewpoints.store.memory import CLIENT_EXHAUSTED

# Each command's module and function, by section of the help. A module is imported only when it is needed.
SECTIONS = {
    "Start": {"demo": "serve:demo", "serve": "serve:serve", "analyze": "discover:analyze"},
    "Data": {
        "load": "load:load",
        "collect": "collect:collect",
        "topics": "topics:topics",
        "describe": "topics:describe",
        "rename": "topics:rename",
        "redo-terms": "load:redo_terms",
        "delete": "topics:delete",
        "forget": "topics:forget",
    },
    "Viewpoints": {
        "discover": "discover:discover",
        "discoveries": "discover:discoveries",
        "assign": "discover:assign",
        "evaluate": "discover:evaluate",
        "label": "discover:label",
        "terms": "terms:terms",
        "posts": "terms:posts",
        "timeline": "timeline:timeline",
        "compare": "timeline:compare",
    },
    "Polarization": {
        "polarization": "polarization:polarization",
        "subtopics": "polarization:subtopics",
        "survey": "polarization:survey",
        "seeds": "seeds:seeds",
        "estimate": "estimate:estimate",
        "estimator": "estimate:estimator",
        "watch": "collect:watch",
    },
    "Archive": {
        "cypher": "cypher:cypher",
        "pagerank": "pagerank:pagerank",
        "export": "export:export",
        "report": "report:report",
        "backup": "backup:backup",
        "restore": "backup:restore",
        "server": "server:server",
    },
}
COMMANDS = {name: target for section in SECTIONS.values() for name, target in section.items()}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, function = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(f"viewpoints.cli.{module}"), function)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            with formatter.section(title):
                formatter.write_dl([(name, each.get_short_help_str(90)) for name, each in commands.items() if each])

    def invoke(self, ctx: click.Context) -> Any:
        """Every mistake of the user's ends here, as one line."""
        try:
            return super().invoke(ctx)
        except click.exceptions.NoArgsIsHelpError:
            raise
        except click.UsageError as error:
            # Without a context, Click prints no usage lines before the message.
            remedy = f"See '{(error.ctx or ctx).command_path} --help'."
            raise click.UsageError(printable(f"{error.format_message()} {remedy}")) from error
        except ViewpointsError as error:
            raise click.ClickException(printable(str(error))) from error
        except MemoryError as error:
            raise click.ClickException(CLIENT_EXHAUSTED) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(
                printable(f"{where}{error.strerror or error}. Check the path and the disk.")
            ) from error


@click.group(
    "viewpoints", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="viewpoints")
@archive_option
def cli() -> None:
    """Find the sides of a debate, what each says, and how polarized it is.

    Try: viewpoints demo
    """


def main() -> None:
    sys.exit(cli(prog_name="viewpoints"))
