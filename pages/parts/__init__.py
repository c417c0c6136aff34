"""What the pages share, and a folder of panels for each page. No folder imports another."""
