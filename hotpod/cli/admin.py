"""The command `hotpod admin`."""

from typing import Annotated

import typer

from hotpod.cli.startup import DataOption, load_site
from launchpad.errors import Forbidden, WrongUsage


def admin(
    action: Annotated[str | None, typer.Argument(help="Leave it out to list them.")] = None,
    fields: Annotated[list[str] | None, typer.Argument(metavar="[FIELD=VALUE]...")] = None,
    reason: Annotated[str, typer.Option(help="For the public admin log.")] = "",
    name: Annotated[
        str, typer.Option("--as", help="The admin who is responsible for it.")
    ] = "admin",
    data: DataOption = None,
) -> None:
    load_site(data)
    from accounts.models import Account
    from hotpod.operator.actions import ACTIONS

    usage = {
        key: " ".join(
            [
                key,
                *(
                    f"{field}=" + "|".join(_choices(spec))
                    for field, spec in form.base_fields.items()
                    if field != "reason"
                ),
            ]
        )
        for key, form in ACTIONS.items()
    }
    if action is None:
        print("\n".join(f"{usage[key]}\n    {form.summary}" for key, form in ACTIONS.items()))
        return
    if action not in ACTIONS:
        raise WrongUsage(
            "wrong_usage", f"There is no action {action}.", remedy="`hotpod admin` lists them."
        )

    typed = dict(field.partition("=")[::2] for field in fields or [])
    form = ACTIONS[action](typed | {"reason": reason})
    faults = [f"{field}: {errors[0]}" for field, errors in form.errors.items()]
    faults += [f"{field}: No such field." for field in typed.keys() - form.fields.keys()]
    if faults:
        raise WrongUsage(
            "wrong_usage",
            " ".join(faults),
            remedy=f"Usage: hotpod admin {usage[action]} --reason WHY",
        )
    account = Account.objects.filter(username=name).first()
    if account is None:
        raise Forbidden(
            "not_an_admin", f"There is no account {name}.", remedy="Name an admin with --as."
        )
    form.run(account)
    print("It is done, and recorded on the admin log.")


def _choices(field: object) -> list[str]:
    return [value for value, _ in getattr(field, "choices", [("...", "")]) if value]
