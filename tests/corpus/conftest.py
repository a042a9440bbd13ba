# test_corpus.py runs these, and counts them.
collect_ignore = ["rules"]
