site_name: rulesrun
site_description: Write the rules of a card game, then play, test and balance it.
# The built pages can be opened straight from the disk.
use_directory_urls: false

theme:
  name: material
  font: false # Material would fetch its fonts from the network.
  icon:
    logo: material/cards-playing
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: teal
      toggle: { icon: material/weather-night, name: Dark colours }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: teal
      toggle: { icon: material/weather-sunny, name: Light colours }

extra:
  generator: false
extra_css:
  - styles/manual.css

hooks:
  - docs/hooks/play_pages.py
exclude_docs: hooks/

markdown_extensions:
  - md_in_html
  - pymdownx.highlight
  - pymdownx.superfences
  - tables
  - toc: { permalink: true }

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Learn:
      - Your first game: tutorial.md
      - Make a variant: variants.md
      - Cookbook: cookbook.md
      - Cheat sheet: cheat-sheet.md
  - Use:
      - Playing at a terminal: playing.md
      - Playing in a browser: browser.md
      - Guests on other computers: inviting.md
      - Sending a game to playtesters: sharing.md
      - Testing: testing.md
      - Balance: balance.md
      - Tuning: tuning.md
      - Simulating: simulating.md
      - Bots: bots.md
      - Strategies: strategies.md
      - Printing cards: printing.md
      - Print shops and virtual tables: exporting.md
      - The rulebook: rulebook.md
      - Editors: editors.md
  - Reference:
      - Language: language.md
      - Commands: commands.md
      - Python API: python.md
      - Saved games: saved-games.md
      - Card lists: card-lists.md
      - Limits and formats: limits.md
      - Speed: speed.md
      - Architecture: architecture.md
      - The compilable subset: subset.md
  - Games:
      - games/beef.md
      - "A study of Advanced Lamb": lamb-study.md
      - games/churrascaria.md
      - games/crazy-eights.md
      - games/cribbage.md
      - games/euchre.md
      - games/five-card-draw.md
      - games/gin-rummy.md
      - games/go-fish.md
      - games/hanabi.md
      - games/hearts.md
      - games/holdem.md
      - games/klondike.md
      - games/kuhn.md
      - games/leduc.md
      - games/president.md
      - games/duel.md
      - games/scopa.md
