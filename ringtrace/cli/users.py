"""The commands that manage who may use the web app."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from ringtrace.cli.options import OutOption, WorkspaceOption, chosen_workspace
from ringtrace.cli.terminal import deliver, say

if TYPE_CHECKING:
    from casefile.access import Access

users = typer.Typer(help="Who may log in to the web app. Changes hold at once.", no_args_is_help=True)
token = typer.Typer(help="Tokens with which programs use the API.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(metavar="NAME")]
ROLES = "viewer, investigator or admin."


def register(app: typer.Typer) -> None:
    users.add_typer(token, name="token")
    app.add_typer(users, name="users")


@users.command()
def add(
    context: typer.Context,
    name: Name,
    role: Annotated[
        str | None,
        typer.Option("--role", metavar="ROLE", help=f"{ROLES} Else admin for the first, then viewer."),
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Add a user. The password is asked for, or read from standard input."""
    from casefile import people

    hashed, access = _password(), _access(context, create=True)
    with access.write() as db:
        first = not people.exist(db)
        people.add(db, name, role := role or ("admin" if first else "viewer"), hashed)
    say(
        f"Added {name} as {role}." + (" Everyone must now log in: the server's link is off." if first else "")
    )


@users.command("list")
def list_users(context: typer.Context, out: OutOption = None, workspace: WorkspaceOption = None) -> None:
    """The users, with their roles."""
    from casefile import people

    with _access(context).read() as db:
        deliver(people.listed(db), out)


@users.command()
def remove(context: typer.Context, name: Name, workspace: WorkspaceOption = None) -> None:
    """Remove a user, with their sessions and tokens."""
    from casefile import people

    with _access(context).write() as db:
        people.remove(db, name)
        left = people.exist(db)
    say(f"Removed {name}." + ("" if left else " No user is left: restart the server to get a link."))


@users.command()
def passwd(context: typer.Context, name: Name, workspace: WorkspaceOption = None) -> None:
    """Set a new password, and end the user's sessions and tokens."""
    from casefile import people

    access, hashed = _access(context), _password()
    with access.write() as db:
        people.set_password(db, name, hashed)
    say(f"{name} has a new password. Their sessions and tokens have ended.")


@users.command("role")
def set_role(
    context: typer.Context,
    name: Name,
    role: Annotated[str, typer.Argument(metavar="ROLE", help=ROLES)],
    workspace: WorkspaceOption = None,
) -> None:
    """Change a user's role."""
    from casefile import people

    with _access(context).write() as db:
        people.set_role(db, name, role)
    say(f"{name} is now {role}.")


@token.command("add")
def add_token(
    context: typer.Context,
    name: Name,
    label: Annotated[str, typer.Option(metavar="TEXT", help="What it is for.")] = "",
    days: Annotated[int, typer.Option(metavar="NUMBER", help="Until it expires.")] = 90,
    workspace: WorkspaceOption = None,
) -> None:
    """Print a new token that acts as this user. It cannot be shown again."""
    from casefile import sessions

    with _access(context).write() as db:
        secret = sessions.add_token(db, name, label, days)
    print(secret)


@token.command("list")
def list_tokens(context: typer.Context, out: OutOption = None, workspace: WorkspaceOption = None) -> None:
    """The tokens' ids, users and dates."""
    from casefile import sessions

    with _access(context).read() as db:
        deliver(sessions.tokens(db), out)


@token.command()
def revoke(
    context: typer.Context,
    id: Annotated[int, typer.Argument(metavar="ID")],
    workspace: WorkspaceOption = None,
) -> None:
    """End a token."""
    from casefile import sessions

    with _access(context).write() as db:
        sessions.revoke(db, id)
    say(f"Revoked token {id}.")


def _access(context: typer.Context, create: bool = False) -> "Access":
    """A team may set up its users before it has any evidence."""
    from casefile.access import Access
    from casefile.folder import Casefile
    from ringtrace.settings import Settings

    folder = Settings().workspace(chosen_workspace(context))
    return Access((Casefile.create(folder) if create else Casefile(folder)).folder)


def _password() -> str:
    from casefile import passwords

    if sys.stdin.isatty():
        return passwords.hashed(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return passwords.hashed(sys.stdin.readline().rstrip("\r\n"))
