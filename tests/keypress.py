def press(c64, keys):
    """Type, and let the program finish what that starts."""
    c64.type(keys)
    c64.wait_idle(timeout=5000)
    return c64.screen
