"""What stores and exports of earlier releases need in order to open."""
