"""All that only the workflow runs. A loaded pipeline imports none of it."""
