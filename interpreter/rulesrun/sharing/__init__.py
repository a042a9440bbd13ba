"""One page that plays a game in a browser, with no server.

page.py makes it on the designer's computer. In the page, static/ starts Pyodide in a worker, and
playtest.py runs the usual table there."""
