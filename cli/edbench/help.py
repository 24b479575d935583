"""The commands by the job that they do, each with an example for its --help."""

import click

# By job, each command and its example's arguments.
JOBS = {
    "Get started": {
        "list": "",
        "doctor": "",
        "fetch": "--arch all",
        "init": "my-library --language rust",
    },
    "Is it right?": {
        "check": "--impl libsodium --impl my-library",
        "fuzz": "--impl my-library --seconds 60",
        "replay": "findings/my-library-x86_64-verify-wrong-accept.json",
        "explain": "--key KEY --signature SIGNATURE --message-text hello",
        "rules": "--impl openssl --impl libsodium",
    },
    "Does it leak its key?": {
        "leak": "--impl ours-fast --arch aarch64",
        "power": "--traces 200",
    },
    "What does it cost?": {
        "bench": "--impl ref10 --impl ours-fast --arch native --arch aarch64",
        "size": "--arch cortex-m4",
        "survey": "--arch cortex-m4 --max-flash 32K --clock 64",
        "throughput": "--impl ours-fast --benchmark_filter=verify",
    },
    "Use the results": {
        "report": "results/*.json --view comparison --fragment --output table.tex",
        "compare": "old.json new.json --threshold 3",
        "supercop": "export supercop-20260330",
    },
    "Repeat a study": {
        "dnssec": "--arch all",
        "combs": "--arch cortex-m4",
        "model": "",
    },
}
EXAMPLES = {
    name: f"edbench {name} {arguments}".rstrip()
    for commands in JOBS.values()
    for name, arguments in commands.items()
}


def with_example(command: click.Command, name: str) -> click.Command:
    command.epilog = f"\b\nExample:\n  {EXAMPLES[name]}"  # click does not wrap after \b
    return command


def summary(command: click.Command) -> str:
    """Its whole first sentence, where click would cut it to one line."""
    return command.get_short_help_str(limit=1000)
