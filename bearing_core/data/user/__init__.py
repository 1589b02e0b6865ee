"""A user's folders and zips, the classes in their names, and the table of files."""
