def interface_times(r):
    return []
