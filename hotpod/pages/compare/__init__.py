"""The page that shows two entries side by side: to a judge, the creator, a race or anyone."""
