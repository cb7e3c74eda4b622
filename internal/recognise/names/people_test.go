package names_test

import (
	"testing"

	"github.com/mcphook/mcphook/internal/recognise/names"
)

func TestLogins(t *testing.T) {
	expectFinds(t, func(text string) []names.Span { return names.AppendLogins(nil, text) },
		"‹yusuf_rossi_9620›", "/home/‹john.smith›/notes", "‹Nils_Larsen›_Contract_2031.pdf", "cv-‹maria-garcia›.pdf", "‹SarahConnor7›", "‹zhang_xiaoming›",
		"credit_card_9513926 gift_card_1 max_len mark_price start_page bill_to en_AU json.Marshal getUserName America/San_Juan", "Sarah Connor",
	)
}

func TestOtherLanguagesAreNotGuessedAt(t *testing.T) {
	expectFinds(t, strict,
		"Ja Jūsu sūtījums kavējas, rakstiet mums.", "フライ物と唐揚げ類の売上",
		"Bitte schicken Sie die Rechnung an ‹Thomas Müller› zurück.", "Je vous écris de la part de ‹Marie Dubois›, notre comptable.",
		"Заказ оформил ‹Сергей Обухов›, передайте ‹Петровой Анне Сергеевне›.", "Новый Иванов день в Нижнем Новгороде",
	)
}

func TestLettersInAnyLanguage(t *testing.T) {
	expectFinds(t, strict,
		"It is on its way.\n\nBest,\n‹Kofi›\n", "Bonjour ‹Camille›,\n\nvotre colis arrive.\n\nCordialement,\n‹Thibault›", "Hola ‹Lucía›, te escribo mañana.",
		"Ihre Bestellung geht an die neue Adresse.", "Hi Team,\n\nThanks,\nCustomer Support", "Hello World!",
		"‹山田›様\nお客様の基本仕様を皆さんに送ります。", "안녕하세요 ‹김민수› 고객님, 이용자님께 안내드립니다.",
	)
}

func TestAddressesInOtherScripts(t *testing.T) {
	expectFinds(t, addresses,
		"荷物は‹東京都港区芝公園4-2-8›までお願いします。", "東京都の人口は1400万人です。", "주소는 ‹서울시 강남구 테헤란로 152› 입니다.", "Доставка: ‹ул. Ленина, д. 5, кв. 12›, завтра",
	)
}
