"""What every layer needs: errors, limits, files, archives, threads and the kernel decorator."""
