"""The browser table. session.py is the game, telling.py what each page is sent, hub.py the
traffic, app.py the routes, and static/ the page."""
