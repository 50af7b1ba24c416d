"""What the settings are made from: the environment, the folders, the logs and the API's options."""
