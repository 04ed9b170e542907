"""Raw text: its tokens and its layout. Nothing here needs the network."""
