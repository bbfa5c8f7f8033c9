def summarize(run, request, progress, log, brief):
    return str(dict(run.frontier.counts))
