"""Characters, encounters, packs and house rules, read from files and written to them."""
