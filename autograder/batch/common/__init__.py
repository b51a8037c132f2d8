"""What every stage uses: people, rows, the output folder and the temporary disk."""
