/* The table of subcommands. main.c includes it twice: for declarations, and for rows. */
COMMAND(search)
COMMAND(show)
COMMAND(log)
COMMAND(purge)
COMMAND(relink)
COMMAND(config)
COMMAND(server)
