"""The automated judge: it has a model score each entry, and makes a ballot of the answers."""
