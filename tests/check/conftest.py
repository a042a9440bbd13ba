# These files are wrong on purpose, so their tests are not to be run.
collect_ignore_glob = ["*.rules"]
