-- v5.4.0
CREATE TABLE `t` (
  `a` date DEFAULT 'CURRENT_DATE',
  `b` varchar(10) DEFAULT concat(''a'', ''\\''),
  `c` bit(8) DEFAULT b'11001100010100000101001'
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v6.0.0
CREATE TABLE `t` (
  `a` date DEFAULT 'CURRENT_DATE',
  `b` varchar(10) DEFAULT concat(''a'', ''\\\\''),
  `c` bit(8) DEFAULT b'11001100010100000101001'
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v6.3.0
CREATE TABLE `t` (
  `a` date DEFAULT 'CURRENT_DATE',
  `b` varchar(10) DEFAULT concat(''a'', ''\\\\''),
  `c` bit(8) DEFAULT f()
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v6.5.10 v7.1.6 v7.5.2
CREATE TABLE `t` (
  `a` date DEFAULT (CURRENT_DATE),
  `b` varchar(10) DEFAULT (concat(''a'', ''\\\\'')),
  `c` bit(8) DEFAULT (f())
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v6.6.0 v7.2.0 v7.6.0
CREATE TABLE `t` (
  `a` date DEFAULT CURRENT_DATE,
  `b` varchar(10) DEFAULT concat(''a'', ''\\\\''),
  `c` bit(8) DEFAULT f()
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v8.0.0
CREATE TABLE `t` (
  `a` date DEFAULT CURRENT_DATE,
  `b` varchar(10) DEFAULT concat('a', '\\'),
  `c` bit(8) DEFAULT f()
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v8.1.0
CREATE TABLE `t` (
  `a` date DEFAULT (CURRENT_DATE),
  `b` varchar(10) DEFAULT (concat('a', '\\')),
  `c` bit(8) DEFAULT (f())
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
