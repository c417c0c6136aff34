"""A frozen pretrained encoder, and a small head that gives tags, arcs and relations."""
