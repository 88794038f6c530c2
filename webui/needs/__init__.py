"""What pages need from `ringtrace`: one Protocol a file, which ringtrace/provides implements."""
