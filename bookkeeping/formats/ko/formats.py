DATETIME_FORMAT = "Y년 n월 j일 A g:i"  # Django puts 오후 after the time, as English does
