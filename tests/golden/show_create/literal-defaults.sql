-- v5.4.0
CREATE TABLE `t` (
  `a` double DEFAULT '1.5',
  `b` double DEFAULT '1e+21',
  `c` bit(9) DEFAULT b'100000010',
  `d` bit(8) DEFAULT b'0',
  `e` bit(8) DEFAULT b'',
  `g` timestamp(3) DEFAULT '2022-01-01 04:00:00.120',
  `h` timestamp DEFAULT '2021-12-31 20:00:00',
  `i` timestamp NOT NULL DEFAULT '0000-00-00 00:00:00',
  `j` varchar(10) DEFAULT CURRENT_TIMESTAMP
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
