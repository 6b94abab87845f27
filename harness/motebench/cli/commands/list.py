def command() -> None:
    """List the experiments, targets, meters and tasks."""
    from motebench.cli.catalogue import overview

    print(overview())
