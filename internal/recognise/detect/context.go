package detect

import "github.com/mcphook/mcphook/internal/text/chars"

const (
	phoneWord    role = 1 << iota // any plausible number after it is a phone
	phoneHint                     // a number after it is a phone if written in groups or after a preposition
	lineWord                      // names the phone before it: "555 0142 office"
	cardWord                      // a bank card follows
	ssnWord                       // a social security number follows
	cnIDWord                      // a resident ID follows
	documentWord                  // the number of a passport or travel permit follows
	otherWord                     // a number that is no one's personal data follows
	versionWord                   // a dotted number that is no IP address follows
	filler                        // may stand between a word and its number
	preposition                   // a filler after which "order" no longer names the number
	idWord                        // a filler after which "card" or "call" no longer names the number
	owner                         // acts as a phoneHint when numberWord follows: "my number is"
	numberWord
	alternative // "or": the number is of the same kind as the one before
	unitWord    // the number before it is an amount
	counterWord // the number before it is a count, unless its shape says otherwise
	extension   // a phone's extension follows
	programWord // makes the "call" after it no phone call: "API call"

	labels = phoneWord | cardWord | ssnWord | cnIDWord | documentWord
)

// contextWords is read with camelCase split, so WhatsApp is "whats" and "app".
var contextWords = newLexicon(map[role]string{
	phoneWord: `phone phones telephone tel mobile mob cell cellphone fax landline hotline whatsapp whats msisdn
		call dial callback telefon telefono
		telefonnummer rufnummer handy handynummer mobil téléphone tél portable teléfono móvil celular telefone fone telemóvel
		cellulare telefoon telefoonnummer mobiel телефон телефону телефона тел моб telepon telp ponsel
		携帯 ファックス 전화 휴대폰 핸드폰 연락처 팩스
		电话 手机 座机 固话 传真 热线 致电 来电 回电 拨打 回拨 请拨 请打 可打 打给 联系方式 電話 手機 傳真`,
	phoneHint: `called calling calls ring reach reached reachable contact contacted text texted sms
		message messages answering answer desk office home work ph vx 联系 联络 号码 短信
		erreichbar anrufen appelez appeler joignable joindre llamar llame llámame ligue ligar chiamare chiama bel bellen bereikbaar
		звоните позвоните hubungi wa hp 連絡 連絡先 연락 문의`,
	lineWord: `office fax mobile cell home work phone tel desk landline 手机 座机 传真 电话 办公室`,
	cardWord: `card cards cc creditcard cardno visa mastercard amex unionpay maestro jcb
		卡号 银行卡 信用卡 借记卡 储蓄卡 银联卡 卡號`,
	ssnWord:      `ssn ssns ss itin social 社安号`,
	cnIDWord:     `身份证 身份号码 证件 身份證 永居证 居留证 居住证`,
	documentWord: `passport 护照 護照 回乡证 回鄉證 台胞证 台胞證 通行证 通行證`,
	otherWord: `order orders tracking waybill shipment invoice trade transaction txn receipt ticket ref
		reference serial sn sku part model batch lot isbn ean upc gtin barcode imei iccid trace request job
		amount total balance price revenue size bytes count timestamp ts epoch nonce seq offset checksum
		订单 单号 运单 快递号 物流号 流水 交易 发票 工单 序列号 批次 型号 货号 条码 条形码 商户号 金额 余额 总额
		总计 合计 价格 收入 营收 数量 时间戳`,
	versionWord: `v ver version versions build release rev revision firmware kernel driver sdk section
		chapter clause oid 版本 固件 章节 条款 第`,
	filler: `is are was number numbers num no nr me us him her them my your his our their the a back
		new registered directly now security credit debit please
		ist mich uns sie est moi nous es é è meu mi nummer numéro número numero номер nomor は 番号 번호 는 은
		是 为 号 號 號碼 编号 我 我的 他 她 的 请 至 改为 改成 换成 了 app`,
	preposition: `at on to via from unter au al para pelo op по ke`,
	owner:       `my his her your our their`,
	numberWord:  `number`,
	idWord:      `id ids uid code`,
	alternative: `or and 或 或者 和`,
	unitWord: `bytes byte kb mb gb ms ns seconds usd eur cny rmb gbp jpy dollars yuan units tokens
		元 美元 欧元 日元 港元 万元 亿元 字节 毫秒`,
	counterWord: `users people customers rows records items points views times
		次 个 人 条 台 部 件 张 笔 份 万 亿`,
	programWord: `api rpc function method tool system`,
	extension:   `x ext extn extension 转 分机 转分机 分机号`,
})

// roleOf returns the role of text[start:end] if that is one word.
func (s *scanner) roleOf(start, end int) role {
	if r, wordEnd := s.wordAfter(start, contextWords); wordEnd == end {
		return r
	}
	return 0
}

// cue returns what the words leading up to i say about a number there. It reads backwards
// over fillers to the nearest word with a role. Words passed on the way can rule roles out:
// "order 123" names an order, but "order from 123" does not.
func (s *scanner) cue(i int) role {
	const maxWords, maxUnknown = 7, 2
	var passed role
	valid, unknown := ^role(0), 0
	for range maxWords {
		start, crossed := s.gapBefore(i)
		if crossed {
			valid &^= otherWord | versionWord
		}
		if start == s.last.End && s.last.Kind == Phone {
			return s.listCue(start, passed) & valid
		}
		var word role
		word, i = s.wordBefore(start, contextWords)
		switch {
		case word&phoneHint != 0 && passed&preposition != 0 && unknown == 0:
			return phoneWord & valid
		case word&(labels|phoneHint|otherWord|versionWord) != 0:
			return s.qualified(word, i) & valid
		case word&owner != 0 && passed&numberWord != 0:
			return phoneHint & valid
		case word&preposition != 0:
			valid &^= otherWord | cardWord
		case word&idWord != 0:
			valid &= otherWord | versionWord
		case word&(filler|alternative) != 0:
		case passed&preposition != 0 && unknown < maxUnknown && chars.IsLetter(s.at(i)): // call Jane Roe at
			unknown++
			valid &= phoneWord | phoneHint
		default:
			return 0
		}
		passed |= word
	}
	return 0
}

// qualified corrects the role of the word at i by the word before it, as in "API call" and "ID card".
func (s *scanner) qualified(word role, i int) role {
	if word&(phoneWord|phoneHint|cardWord) == 0 {
		return word
	}
	switch first, _ := s.wordBefore(s.backOver(i, " _"), contextWords); {
	case word&phoneHint != 0 && first&(labels|otherWord) != 0 && chars.IsHan(s.at(i)): // 电话号码, 订单号码
		return first
	case first&programWord != 0 && word&lineWord == 0 && s.at(i)|0x20 == 'c':
		return 0
	case word&cardWord != 0 && first&idWord != 0: // ID card
		return word | cnIDWord
	}
	return word
}

// listCue carries "phone" on from the phone that ends at i to the next in a list.
func (s *scanner) listCue(i int, passed role) role {
	if chars.OneOf(s.at(s.over(i, " ")), "/、") {
		return phoneWord
	}
	if passed&alternative != 0 {
		return phoneHint
	}
	return 0
}

// gapBefore returns the start of the punctuation that may part a word from a
// number at i, and whether it holds the end of a sentence or line.
func (s *scanner) gapBefore(i int) (start int, crossed bool) {
	const maxGap = 8
	for range maxGap {
		r, start := s.prev(i)
		switch {
		case r == ',' || chars.IsAlnum(r) || chars.IsHan(r): // the usual ends, tested first for speed
			return i, crossed
		case r == '\n' && s.before(s.backOver(start, "\r")) != ':':
			return i, crossed // a word on the line above counts only if a colon follows it
		case chars.OneOf(r, "\n\r?/、"), r == '.' && s.at(i) == ' ' && !s.isAbbreviation(start):
			crossed = true
		case !chars.OneOf(r, " :=#.-_*\"'`\\()[“"):
			return i, crossed
		}
		i = start
	}
	return i, crossed
}

// isAbbreviation reports whether the word that ends at i is as short as "No" or "Ref".
func (s *scanner) isAbbreviation(i int) bool {
	_, n := s.runBack(i, 4, chars.IsLetter)
	return n < 4
}

// roleAfter returns the role and end of the word that follows a number ending at i.
func (s *scanner) roleAfter(i int) (found role, end int) {
	return s.wordAfter(s.over(i, " "), contextWords)
}

// Unlikely returns the kinds that a bare number is not when it is the value of a key such as order_id or version.
func Unlikely(key string) Kind {
	s := scanner{text: key + ": "}
	switch cue := s.cue(len(s.text)); {
	case cue&versionWord != 0:
		return IP
	case cue&otherWord != 0:
		return Phone | Card | SSN
	}
	// One long ID in ten passes the Luhn check by chance, so a key that ends in "id" rules out a card.
	last, start := s.wordBefore(len(key), contextWords)
	if first, _ := s.wordBefore(s.backOver(start, " _-"), contextWords); last&idWord != 0 && first&cardWord == 0 {
		return Card
	}
	return 0
}
