"""The host's tools. Each works on the database, and needs no running bot."""
