#!/bin/sh
# The stand-in for postgres:17. Like that image, it makes a database and demands the password.
set -e
data=/var/lib/postgresql/data
if [ ! -e $data/PG_VERSION ]; then
  printf %s "$POSTGRES_PASSWORD" >/tmp/password
  initdb --pgdata=$data --username="$POSTGRES_USER" --pwfile=/tmp/password --encoding=UTF8 \
    --auth=scram-sha-256 --no-sync
  echo "host all all all scram-sha-256" >>$data/pg_hba.conf
  echo "CREATE DATABASE $POSTGRES_USER" | postgres --single -D $data -c fsync=off postgres
fi
exec postgres -D $data -k /tmp -c listen_addresses='*' -c fsync=off
