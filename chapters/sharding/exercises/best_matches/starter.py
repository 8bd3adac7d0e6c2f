def best_matches(queries, gallery):
    return (queries @ gallery.T).max(axis=1)
